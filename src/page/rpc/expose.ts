/** Makes a script's API the global `name`, as one function from JSON arguments to a JSON result. */
export function expose<Api>(name: string, api: Record<keyof Api, (...args: never[]) => unknown>): void {
  // The method starts before the first await, so one that does not wait is done before the page's next script.
  const call = async (method: keyof Api, args: string): Promise<string> => {
    try {
      return JSON.stringify({ value: await api[method](...(JSON.parse(args) as never[])) });
    } catch (error) {
      return JSON.stringify({ problem: error instanceof Error ? error.message || error.name : String(error) });
    }
  };
  Object.assign(globalThis, { [name]: call });
}
