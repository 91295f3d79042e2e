/** Its detail is `timer|frame|clear <id> <delay> <size of the callback>`. */
export const TIMER_EVENT = 'pagehand:timer';
/** Its `relatedTarget` has been given a click listener. */
export const LISTENER_EVENT = 'pagehand:listener';
