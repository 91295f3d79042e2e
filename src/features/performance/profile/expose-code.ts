import type { CdpSession } from '../../../cdp/session.ts';

/**
 * V8's sampler can miss code that was optimised before it started, and then blames the caller. Turning coverage on
 * and off drops that code, which is optimised again as it runs.
 */
export function exposeOptimisedCode(cdp: CdpSession): void {
  cdp.post('Profiler.enable', {});
  cdp.post('Profiler.startPreciseCoverage', {});
  cdp.post('Profiler.stopPreciseCoverage', {});
}
