/** Runs where the page has stopped or a logpoint stands, on functions that each give one variable or expression. */
import { copy } from './components/values.ts';

/** Declared by the function that this script is pasted into. */
declare let entry: (getters: (() => unknown)[]) => string;

entry = (getters) =>
  JSON.stringify(
    getters.map((get) => {
      try {
        return { value: copy(get()) };
      } catch (error) {
        return { error: String(error) };
      }
    }),
  );

export type Entry = typeof entry;
