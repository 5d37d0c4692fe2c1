import type { ReactNode } from 'react';
import { Card } from '../ui/layout.tsx';

/** A card of settings, one to a row. */
export function Group(props: { title: string; actions?: ReactNode; children: ReactNode }) {
  return (
    <Card title={props.title} actions={props.actions} flush>
      <div className="rows">{props.children}</div>
    </Card>
  );
}
