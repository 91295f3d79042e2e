/** The kinds of file that commands write, and how an existing one is recognised. */

export interface FileKindSpec {
  /** Completes "is not …". */
  label: string;
  /** Tested on the start of the file, read as Latin-1. Without one, only a file that Pagehand wrote is of this kind. */
  signature?: RegExp;
  /** Written as it is: media, in which no text can be found, and stored formats, whose writers decide what they hold. */
  verbatim?: true;
  binary?: true;
  /** Only its owner may read it. */
  private?: true;
}

const json = (inside: string): RegExp => new RegExp(String.raw`^\s*[[{][^]*?${inside}`);
const IMAGE = /^(\x89PNG|\xff\xd8\xff|RIFF.{4}WEBP)/s;

export const FILE_KINDS = {
  screenshot: { label: 'a picture', signature: IMAGE, verbatim: true },
  pdf: { label: 'a PDF', signature: /^%PDF/, binary: true },
  // oxlint-disable-next-line no-control-regex
  video: { label: 'a video', signature: /^(\x1aE\xdf\xa3|.{4}ftyp)/s, verbatim: true },
  har: { label: 'a HAR file', signature: /^\s*\{\s*"log"\s*:\s*\{/, private: true },
  trace: { label: 'a trace', signature: json('"traceEvents"\\s*:'), private: true },
  profile: { label: 'a CPU profile', signature: /^\s*\{\s*"nodes"\s*:\s*\[/ },
  heap: { label: 'a heap snapshot', signature: /^\s*\{\s*"snapshot"\s*:/, private: true },
  audit: { label: 'a Lighthouse report', signature: /<title>Lighthouse Report<|"lighthouseVersion"/ },
  openapi: { label: 'an API description from Pagehand', signature: /Inferred from observed requests\./ },
  junit: { label: 'a JUnit report', signature: /<testsuites?[\s>]/ },
  report: { label: 'a replay report', signature: /<title>Pagehand: / },
  test: { label: 'an exported test', signature: /'@playwright\/test';[^]*async \(\{ page, context \}\) => \{\r?\n/ },
  flow: { label: 'a flow', signature: json('"steps"\\s*:\\s*\\[\\s*\\{[^]*?"command"\\s*:'), verbatim: true },
  state: { label: 'a state', signature: json('"(cookies|origins)"\\s*:\\s*\\['), verbatim: true, private: true },
  body: { label: 'a body that Pagehand saved', private: true },
  result: { label: 'a result that Pagehand saved' },
} as const satisfies Record<string, FileKindSpec>;

export type FileKind = keyof typeof FILE_KINDS;
