import {
  CircleAlert,
  CircleCheck,
  Info,
  LoaderCircle,
  type LucideIcon,
  TriangleAlert,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { Reason } from '../../preload/contract.ts';
import { wordsFor } from '../state/plain-words.ts';
import type { Query } from '../state/use-query.ts';
import { Button } from './button.tsx';

export type Tone = 'neutral' | 'accent' | 'good' | 'warn' | 'bad';

export function Chip({ tone = 'neutral', children }: { tone?: Tone; children: ReactNode }) {
  return <span className={`chip ${tone}`}>{children}</span>;
}

const ICONS: Record<Tone, LucideIcon> = {
  neutral: Info,
  accent: Info,
  good: CircleCheck,
  warn: TriangleAlert,
  bad: CircleAlert,
};

export function ToneIcon({ tone, label }: { tone: Tone; label?: string }) {
  const Icon = ICONS[tone];
  return <Icon className={`tone-icon ${tone}`} aria-label={label} />;
}

export function Callout(props: { tone: Tone; children: ReactNode; action?: ReactNode }) {
  return (
    <div className={`callout ${props.tone}`} role={props.tone === 'bad' ? 'alert' : undefined}>
      <ToneIcon tone={props.tone} />
      <div className="grow">{props.children}</div>
      {props.action}
    </div>
  );
}

export function ReasonCallout(props: { reason?: Reason; tone?: Tone; action?: ReactNode }) {
  const { reason, tone = 'bad', action } = props;
  if (!reason) return null;
  return (
    <Callout tone={tone} action={action}>
      {wordsFor(reason)}
    </Callout>
  );
}

export function Empty(props: {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
  action?: ReactNode;
}) {
  return (
    <div className="empty">
      <props.icon />
      <strong>{props.title}</strong>
      {props.children && <p>{props.children}</p>}
      {props.action}
    </div>
  );
}

export function Spinner({ label }: { label?: string }) {
  return <LoaderCircle className="tone-icon spin" aria-label={label} />;
}

/** It fades in late, so that a quick answer never flashes a spinner. */
export function Loading({ children = 'Loading…' }: { children?: ReactNode }) {
  return (
    <output className="empty late">
      <Spinner />
      {children}
    </output>
  );
}

export function Loaded<Data>(props: { query: Query<Data>; children: (data: Data) => ReactNode }) {
  const { data, error, retry } = props.query;
  if (error) {
    return (
      <div className="padded">
        <ReasonCallout
          reason={error}
          action={retry && <Button onClick={retry}>Try again</Button>}
        />
      </div>
    );
  }
  return data === undefined ? <Loading /> : props.children(data);
}
