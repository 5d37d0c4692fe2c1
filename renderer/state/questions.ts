import { create } from 'zustand';

/** Something that a request turned out to need from the operator. */
export interface Question {
  title: string;
  label: string;
  hint: string;
  submit: string;
  secret?: boolean;
  /** A failure is shown, and the question stays. */
  check?: (answer: string) => Promise<unknown>;
}

export type OpenQuestion = Question & { id: number; end: (answer?: string) => void };

export const useQuestions = create<{ open: OpenQuestion[] }>(() => ({ open: [] }));
let lastId = 0;

/** Gives undefined when the operator cancels. */
export function askOperator(question: Question): Promise<string | undefined> {
  return new Promise((resolve) => {
    const id = ++lastId;
    const end = (answer?: string) => {
      useQuestions.setState(({ open }) => ({ open: open.filter((other) => other.id !== id) }));
      resolve(answer);
    };
    useQuestions.setState(({ open }) => ({ open: [...open, { ...question, id, end }] }));
  });
}
