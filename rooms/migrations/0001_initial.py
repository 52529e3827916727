import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='Lease',
            fields=[
                ('process', models.CharField(max_length=50, primary_key=True, serialize=False)),
                ('expires_at', models.FloatField()),
                ('reading', models.BinaryField(default=b'')),
            ],
        ),
        migrations.CreateModel(
            name='RoomRecord',
            fields=[
                ('code', models.CharField(max_length=4, primary_key=True, serialize=False)),
                ('game', models.CharField(max_length=50)),
                ('owner', models.CharField(blank=True, max_length=50)),
                ('epoch', models.PositiveIntegerField(default=0)),
                ('players', models.PositiveIntegerField(default=0)),
                ('vacant', models.BooleanField(default=False)),
                ('ended', models.BooleanField(default=False)),
                ('saved_at', models.DateTimeField(default=django.utils.timezone.now, verbose_name='last saved')),
            ],
            options={
                'verbose_name': 'room',
                'indexes': [models.Index(condition=models.Q(('vacant', True)), fields=['game'], name='vacant_rooms'), models.Index(condition=models.Q(('ended', True)), fields=['owner'], name='ended_rooms')],
            },
        ),
        migrations.CreateModel(
            name='JournalBatch',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('entries', models.BinaryField()),
                ('room', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='journal', to='rooms.roomrecord')),
            ],
        ),
        migrations.CreateModel(
            name='Ticket',
            fields=[
                ('secret', models.CharField(max_length=32, primary_key=True, serialize=False)),
                ('room', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='rooms.roomrecord')),
            ],
        ),
    ]
