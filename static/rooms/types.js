/** The shapes of what the server says about a room. Only the type checker reads this. */

/** @typedef {"player" | "screen" | "host"} Role */
/**
 * @typedef {object} Page what the server put in the page
 * @property {string} game
 * @property {string} code empty for Quick Play
 * @property {string[]} origins where phones can reach the server
 * @property {number} min_players
 * @property {string[]} bot_levels
 * @property {boolean} host_plays
 * @property {boolean} routed whether a proxy picks the process by the room's code
 */
/** @typedef {{seat: number, name: string, colour: number, presence?: "away" | "left", bot?: string, host?: boolean, ready?: boolean}} Seat */
/** @typedef {{seat: number, name: string, colour: number, rank: number, score: number, bot?: boolean}} Rank */
/**
 * @typedef {object} RoomView
 * @property {string} code
 * @property {"lobby" | "playing" | "over"} phase
 * @property {boolean} public
 * @property {boolean} locked
 * @property {Record<string, any>} settings
 * @property {number} capacity
 * @property {number} places how many of the seats a match can take
 * @property {Seat[] | null} seats null for a player in a large room
 * @property {number | null} starts_at
 * @property {{id: string, number: number, began: number} | null} match
 * @property {"FINISHED" | "ABANDONED" | "FAILED" | null} outcome
 * @property {Rank[]} board
 * @property {{matches: number, standings: Rank[], over: boolean}} night
 * @property {{ends_at: number, tally: Record<string, number>} | null} vote
 */
/**
 * @typedef {object} Me
 * @property {Role} role
 * @property {boolean} host
 * @property {number} [seat]
 * @property {string} [name]
 * @property {number} [colour]
 * @property {boolean} [ready]
 * @property {boolean} [playing]
 * @property {Rank | null} [rank]
 * @property {Rank | null} [tonight]
 * @property {string} [vote]
 * @property {boolean} [saving]
 * @property {number[]} [pairing]
 */
/** @typedef {{room: RoomView, me: Me, view: any, private: any}} State A part that did not change is the same object. */

export {};
