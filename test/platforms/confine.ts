/**
 * Runs a program with fewer rights, on Linux: `bun confine.ts [nobody] [sockets] [namespaces] -- program…`.
 * `sockets` is refused as an agent's shell sandbox does it, and `namespaces` as a container does.
 */
import { dlopen, ptr } from 'bun:ffi';

const words = process.argv.slice(2);
const [limits, command] = [words.slice(0, words.indexOf('--')), words.slice(words.indexOf('--') + 1)];
const CALLS =
  process.arch === 'x64'
    ? { connect: 42, bind: 49, clone: 56, unshare: 272 }
    : { connect: 203, bind: 200, clone: 220, unshare: 97 };
const [LOAD, IF_EQUAL, IF_SET, RETURN] = [0x20, 0x15, 0x45, 0x06];
const [ALLOW, REFUSE, CLONE_NEWUSER] = [0x7fff_0000, 0x5_0001, 0x1000_0000];
const [SET_SECCOMP, SET_NO_NEW_PRIVS, NOBODY] = [22, 38, 65_534];

/** A test's `skip` instructions are passed over when it fails. */
const op = (code: number, value: number, skip = 0): number[] => [code | (skip << 24), value];
const refuse = (call: number): number[][] => [op(LOAD, 0), op(IF_EQUAL, call, 1), op(RETURN, REFUSE)];
const refuseNewUser = (call: number): number[][] => [
  op(LOAD, 0),
  op(IF_EQUAL, call, 3),
  op(LOAD, 16),
  op(IF_SET, CLONE_NEWUSER, 1),
  op(RETURN, REFUSE),
];
const rules = [
  ...(limits.includes('sockets') ? [CALLS.connect, CALLS.bind].flatMap(refuse) : []),
  ...(limits.includes('namespaces') ? [CALLS.clone, CALLS.unshare].flatMap(refuseNewUser) : []),
];
if (rules.length > 0) {
  const { prctl } = dlopen('libc.so.6', {
    prctl: { args: ['i32', 'u64', 'u64', 'u64', 'u64'], returns: 'i32' },
  }).symbols;
  const filter = new Uint32Array([...rules, op(RETURN, ALLOW)].flat());
  const program = new BigUint64Array([BigInt(rules.length + 1), BigInt(ptr(filter))]);
  if (prctl(SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(SET_SECCOMP, 2, ptr(program), 0, 0)) throw new Error('no seccomp');
}
const asNobody = limits.includes('nobody') && process.getuid?.() === 0;
const user = asNobody ? ['setpriv', `--reuid=${NOBODY}`, `--regid=${NOBODY}`, '--clear-groups'] : [];
process.execve?.('/usr/bin/env', ['env', ...user, ...command], process.env);
