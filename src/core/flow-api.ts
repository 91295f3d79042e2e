export type FlowApi = Record<never, never>;
