export type PictureApi = Record<never, never>;
