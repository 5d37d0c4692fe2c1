import { useState } from 'react';
import { type OpenQuestion, useQuestions } from '../state/questions.ts';
import { Dialog } from '../ui/dialog.tsx';
import { TextField } from '../ui/fields.tsx';

function QuestionDialog({ title, label, hint, submit, secret, check, end }: OpenQuestion) {
  const [answer, setAnswer] = useState('');
  const confirm = async () => {
    await check?.(answer);
    end(answer);
  };
  return (
    <Dialog title={title} submit={submit} onSubmit={confirm} onClose={() => end()}>
      <TextField
        label={label}
        hint={hint}
        type={secret ? 'password' : undefined}
        required
        value={answer}
        onChange={setAnswer}
      />
    </Dialog>
  );
}

export function Questions() {
  const question = useQuestions(({ open }) => open[0]);
  return question && <QuestionDialog key={question.id} {...question} />;
}
