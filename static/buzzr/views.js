/** The shapes of what the server sends. docs/protocol-buzzr.md says when each part is present. */

/** @typedef {"buzzer" | "choice" | "typed" | "number" | "board" | "wager"} Mode */
/** @typedef {"correct" | "close" | "wrong"} Verdict */
/** @typedef {{spelling: string, text: string, count: number, verdict: Verdict, shown: boolean}} Spelling */
/** @typedef {{side: number, name: string, score: number, rank: number, gained: number}} Leader */
/** @typedef {{picker: string, columns: {category: string, cells: {card: number, points: number, taken: boolean}[]}[]}} Board */
/**
 * @typedef {object} Question
 * @property {number} play
 * @property {number} number
 * @property {number} points
 * @property {string} category
 * @property {boolean} void
 * @property {number} limit_ms
 * @property {number} left_ms
 * @property {number | null} opens_at_ms
 * @property {number | null} ends_at_ms
 * @property {string} [prompt]
 * @property {string} [image]
 * @property {string} [audio]
 * @property {string[]} [options]
 * @property {boolean} [several]
 * @property {string[]} [answers]
 * @property {string} [explanation]
 * @property {number} [answered]
 * @property {number} [expected]
 * @property {string[]} [wrong]
 * @property {{name: string, gap_ms: number}[]} [runners_up]
 * @property {number} [right]
 * @property {string[]} [winners]
 * @property {number[]} [tally]
 * @property {{name: string, text: string, verdict: Verdict}[]} [nearest]
 * @property {number} [close_calls]
 * @property {Spelling[]} [shown]
 */
/**
 * @typedef {object} View what a player gets
 * @property {string} phase
 * @property {number} step
 * @property {boolean} paused
 * @property {string} title
 * @property {number} opening
 * @property {boolean} early_lockout
 * @property {{name: string, mode: Mode, number: number, questions: number, tiebreak: boolean}} round
 * @property {Question} [question]
 * @property {{name: string, player: string}} [floor]
 */
/**
 * @typedef {object} ScreenParts
 * @property {number} sides
 * @property {Leader[]} leaders
 * @property {{next: string, back: boolean, skip: boolean, add_time: boolean, rulings: number, tied: number, unruled: number, deal: boolean}} controls
 * @property {{players: number, tried: number, faces: {seat: number, name: string, tries: number, team: string}[]}} [warmup]
 * @property {Board} [board]
 */
/** @typedef {View & ScreenParts} ScreenView */
/**
 * @typedef {object} Sheet
 * @property {number} play
 * @property {Mode} mode
 * @property {string} prompt
 * @property {string[]} options
 * @property {string[]} key
 * @property {string} note
 * @property {string} explanation
 * @property {boolean} void
 * @property {boolean} revealed
 * @property {Spelling[]} spellings
 * @property {[side: number, text: string, verdict: Verdict | null, points: number, wager: number | null][] | null} answers
 */
/**
 * @typedef {object} HostParts
 * @property {number} plays
 * @property {number | null} reviewing
 * @property {number[]} unruled_plays
 * @property {Sheet | null} sheet
 * @property {[name: string, gapMs: number, correctionMs: number][]} presses
 * @property {string[]} log
 * @property {number[]} waiting_for
 * @property {boolean} in_teams
 * @property {[seat: number, name: string, side: number][]} players
 * @property {[side: number, name: string, score: number, rank: number | null][]} scores
 */
/** @typedef {ScreenView & HostParts} HostView */
/**
 * @typedef {object} Own
 * @property {string} name
 * @property {number} score
 * @property {number} rank
 * @property {string} [team]
 * @property {number} [tries]
 * @property {boolean} [waiting]
 * @property {boolean} [can_buzz]
 * @property {number} [locked_until_ms]
 * @property {boolean} [buzzed]
 * @property {boolean} [has_floor]
 * @property {number} [behind_ms]
 * @property {boolean} [can_answer]
 * @property {string} [given]
 * @property {string} [given_by]
 * @property {number} [wager]
 * @property {number} [wager_limit]
 * @property {Verdict} [verdict]
 * @property {number} [points]
 */

export {};
