/** The live processes whose command line has this text, such as a test's own home folder. */
export function processesWith(text: string): { pid: number; command: string }[] {
  const lines = Bun.spawnSync(['ps', '-ww', '-eo', 'pid=,args=']).stdout.toString().split('\n');
  return lines.filter((line) => line.includes(text)).map((line) => ({ pid: Number.parseInt(line), command: line }));
}
