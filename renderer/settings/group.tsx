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

/** A row of a group that has buttons where a setting has its field. */
export function ActionRow(props: {
  name: string;
  chip?: ReactNode;
  hint: ReactNode;
  children?: ReactNode;
}) {
  return (
    <section className="field inline action-row" aria-label={props.name}>
      <div className="grow">
        <div className="row action-name">
          {props.name} {props.chip}
        </div>
        <p>{props.hint}</p>
      </div>
      <div className="row">{props.children}</div>
    </section>
  );
}
