# From the repository's root: docker build -f deploy/Dockerfile -t shindig .

FROM python:3.15-slim AS build
RUN python -m venv /opt/shindig
COPY requirements.txt /src/
RUN /opt/shindig/bin/pip install --no-cache-dir -r /src/requirements.txt
COPY . /src
RUN /opt/shindig/bin/pip install --no-cache-dir --no-deps /src

FROM python:3.15-slim
COPY --from=build /opt/shindig /opt/shindig
RUN useradd --system shindig && install -d -o shindig -m 700 /data
USER shindig
ENV PATH=/opt/shindig/bin:$PATH SHINDIG_DATA_DIR=/data PYTHONUNBUFFERED=1
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=5s --start-period=60s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz', timeout=3)"]
ENTRYPOINT ["shindig"]
CMD ["serve"]
