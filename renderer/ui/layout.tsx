import { Tabs as RadixTabs } from 'radix-ui';
import { type ReactNode, useId } from 'react';

/** One screen. A `flush` one lays out and scrolls its own panes. */
export function Page(props: {
  title: string;
  actions?: ReactNode;
  flush?: boolean;
  children: ReactNode;
}) {
  return (
    <>
      <header className="page-header">
        <h1>{props.title}</h1>
        <div className="row">{props.actions}</div>
      </header>
      {props.flush ? (
        props.children
      ) : (
        <Scroller label={`${props.title} page`}>
          <div className="page-body stack">{props.children}</div>
        </Scroller>
      )}
    </>
  );
}

/** The keyboard can scroll it even when nothing inside takes the focus. */
export function Scroller({ label, children }: { label: string; children: ReactNode }) {
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex
    <section className="scroller" aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}

export function Card(props: {
  title: string;
  actions?: ReactNode;
  flush?: boolean;
  children: ReactNode;
}) {
  const id = useId();
  return (
    <section className="card" aria-labelledby={id}>
      <header>
        <h2 id={id}>{props.title}</h2>
        <div className="row">{props.actions}</div>
      </header>
      <div className={props.flush ? undefined : 'padded stack'}>{props.children}</div>
    </section>
  );
}

/** Names and values. A fact with no value is left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }) {
  const known = Object.entries(facts).filter(([, value]) => Boolean(value) || value === 0);
  return (
    <dl className="facts">
      {known.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Stats({ stats }: { stats: { name: string; value: string; unit?: string }[] }) {
  return (
    <dl className="stats">
      {stats.map(({ name, value, unit }) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>
            {value} {unit && <small>{value === '1' ? unit.replace(/sats$/, 'sat') : unit}</small>}
          </dd>
        </div>
      ))}
    </dl>
  );
}

export interface Tab {
  id: string;
  name: string;
  badge?: number;
  content: ReactNode;
}

export function Tabs(props: {
  label: string;
  tabs: Tab[];
  value?: string;
  onChange: (id: string) => void;
}) {
  const { label, tabs, value, onChange } = props;
  const shown = tabs.find(({ id }) => id === value) ?? tabs[0];
  return (
    <RadixTabs.Root className="tabs" value={shown?.id} onValueChange={onChange}>
      <RadixTabs.List aria-label={label}>
        {tabs.map(({ id, name, badge }) => (
          <RadixTabs.Trigger key={id} value={id}>
            {name} {!!badge && <span className="badge">{badge}</span>}
          </RadixTabs.Trigger>
        ))}
      </RadixTabs.List>
      {tabs.map(({ id, content }) => (
        <RadixTabs.Content key={id} value={id}>
          {content}
        </RadixTabs.Content>
      ))}
    </RadixTabs.Root>
  );
}
