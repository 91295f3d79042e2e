/** Its detail is `timer|frame|clear <id> <delay> <size of the callback>`. */
export const TIMER_EVENT = 'pagehand:timer';
/** Its `relatedTarget` has been given a click listener. */
export const LISTENER_EVENT = 'pagehand:listener';
/** From the isolated world to the page's own: decline the passkey prompt. */
export const DISMISS_EVENT = `${TIMER_EVENT}-dismiss`;

/** From the isolated world, and cancelled if the page has yet to hydrate. */
export const HYDRATION_EVENT = 'pagehand:hydration';
