/** Hides secrets by the field that holds them. Everything else in the text stays as it was, byte for byte. */
export { maskBody, maskMarkup } from './secrets/bodies.ts';
export { isSecretField, isSecretName, rememberPassword } from './secrets/fields.ts';
export { countHidden } from './secrets/count.ts';
export { maskHeader, maskHeaders } from './secrets/headers.ts';
export { maskField, maskJson, maskJsonText, maskReturned, maskText, maskUrl } from './secrets/values.ts';
