/** The events by which the page's own world and the isolated one talk. */

/** Its `detail` is a line of words: `timer <id> <delay> <size of the callback>`, `clear <id>`, `prompt print`, `scroll`. */
export const HOOK_EVENT = 'pagehand:hook';
/** Its `relatedTarget` has been given a click listener. */
export const LISTENER_EVENT = 'pagehand:listener';
/** From the isolated world: decline the passkey prompt. */
export const DISMISS_EVENT = 'pagehand:dismiss';
/** From the isolated world, and cancelled if the page has yet to hydrate. */
export const HYDRATION_EVENT = 'pagehand:hydration';
