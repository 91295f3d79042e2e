import type { Protocol } from '../../cdp/session.ts';
import { OWN_SCHEME } from '../../protocol/page-api.ts';

/** A place in a script or a stylesheet as the browser has it, counted from 0. */
export interface RawPosition {
  url: string;
  lineNumber: number;
  columnNumber: number;
  functionName?: string;
  /** The map's absolute address, for text that `url` does not identify, as that of a `<style>` made by a script. */
  mapUrl?: string;
  /** It is where a function starts, so a place in that function's first words will do. */
  isFunction?: boolean;
}

/** A place as its author knows it, counted from 1. */
export interface SourcePosition {
  file: string;
  line: number;
  column: number;
  functionName?: string;
  /** The source line, or the part of a long one that is around the place. */
  code?: string;
  /** It came through a source map. */
  mapped: boolean;
  /** In a library, or on the map's ignore list. */
  thirdParty: boolean;
}

interface StackFrame extends RawPosition {
  /** This frame scheduled the ones above it, by this means: `setTimeout`, `await`. */
  async?: string;
}

/** Innermost first. Equal stacks are one object, since a busy page has few and repeats them. */
export type Stack = readonly StackFrame[];

const STACK_LINE = /^ {4}at (?:async )?(?:(.*?) \()?(\S+?):(\d+):(\d+)\)?$/gm;
/** A deep part of a stack must leave room for those that scheduled it. */
export const MAX_PART_FRAMES = 16;
const MAX_FRAMES = 32;
const MAX_URL_LENGTH = 2000;
const MAX_SHARED = 1000;
const shared = new Map<string, Stack>();

export function stackOf(trace: Protocol.Runtime.StackTrace | undefined): Stack {
  const frames: StackFrame[] = [];
  for (let part = trace; part && frames.length < MAX_FRAMES; part = part.parent) {
    let async = part === trace ? undefined : (part.description ?? 'async');
    for (const { url, lineNumber, columnNumber, functionName } of part.callFrames.slice(0, MAX_PART_FRAMES)) {
      if (url.startsWith(OWN_SCHEME)) continue;
      frames.push({ url: url.slice(0, MAX_URL_LENGTH), lineNumber, columnNumber, functionName, async });
      async = undefined;
    }
  }
  const key = JSON.stringify(frames);
  if (shared.size >= MAX_SHARED) shared.clear();
  return shared.getOrInsert(key, frames);
}

/** From the text of an error's stack. */
export function parseStack(text: string): Stack {
  const callFrames = [...text.slice(0, 20_000).matchAll(STACK_LINE)].map(
    ([, functionName = '', url = '', line, column]) => ({
      functionName,
      url: url === '<anonymous>' ? '' : url,
      scriptId: '',
      lineNumber: Number(line) - 1,
      columnNumber: Number(column) - 1,
    }),
  );
  return stackOf({ callFrames });
}

/** `src/editor.ts:22:38` */
export function positionText({ file, line, column }: SourcePosition): string {
  return `${file}:${line}:${column}`;
}

/** `src/editor.ts:22` */
export function placeText({ file, line }: SourcePosition): string {
  return `${file}:${line}`;
}
