/** A person's input, from the view's page to the driven one. */
import { z } from 'zod';
import type { Task } from '../../../base/task.ts';
import { Keyboard } from '../../../browser/input/keyboard.ts';
import { parseModifiers } from '../../../browser/input/keys.ts';
import { Mouse } from '../../../browser/input/mouse.ts';
import type { Tab } from '../../../browser/tabs/tab.ts';
import type { InputBatch, PersonInput } from '../../../protocol/features/live-view.ts';

const MAX_TEXT_LENGTH = 100_000;
const MAX_COMMENT_LENGTH = 2000;
/** A pasted code is typed, since a row of boxes moves the focus on with each key. */
const CODE = /^\w{1,12}$/;

const point = z.object({ x: z.number(), y: z.number() });
const modifiers = z.enum(['Shift', 'Alt', 'Control', 'mod']).array();

export const inputBatch: z.ZodType<InputBatch> = z.object({
  ask: z.number(),
  tab: z.string(),
  inputs: z
    .discriminatedUnion('type', [
      z.object({ type: z.enum(['move', 'pick']), at: point }),
      z.object({
        type: z.enum(['down', 'up']),
        at: point,
        button: z.enum(['left', 'middle', 'right']),
        clicks: z.int().min(1),
        modifiers,
      }),
      z.object({ type: z.literal('wheel'), at: point, by: point }),
      z.object({ type: z.literal('key'), key: z.string().max(40), modifiers }),
      z.object({ type: z.enum(['text', 'paste']), text: z.string().max(MAX_TEXT_LENGTH) }),
      z.object({
        type: z.literal('answer'),
        offer: z.number(),
        accept: z.boolean(),
        value: z.string().max(MAX_TEXT_LENGTH).optional(),
      }),
      z.object({ type: z.enum(['done', 'decline']), comment: z.string().max(MAX_COMMENT_LENGTH) }),
    ])
    .array(),
});

export async function sendToPage(tab: Tab, input: PersonInput, task: Task): Promise<void> {
  const [mouse, keyboard] = [tab.use(Mouse), tab.use(Keyboard)];
  if ('at' in input && input.type !== 'move' && !Bun.deepEquals(mouse.at, input.at)) await mouse.move(input.at, task);
  switch (input.type) {
    case 'move':
      return mouse.move(input.at, task);
    case 'down':
    case 'up': {
      const held = input.modifiers.length > 0 ? parseModifiers(input.modifiers.join(), keyboard.mac) : [];
      return keyboard.holding(held, () => mouse[input.type](input.button, task, input.clicks), task);
    }
    case 'wheel':
      return mouse.wheel(input.by, task);
    case 'key':
      return keyboard.press([...input.modifiers, input.key].join('+'), task);
    case 'text':
      return keyboard.type(input.text, task);
    case 'paste':
      return CODE.test(input.text) ? keyboard.type(input.text, task) : keyboard.insert(input.text, task);
  }
}
