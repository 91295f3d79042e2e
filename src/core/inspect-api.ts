export type InspectApi = Record<never, never>;
