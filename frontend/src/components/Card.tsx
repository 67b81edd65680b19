import type { LucideIcon } from "lucide-react";
import { Fragment, useId, type ReactNode } from "react";

interface HeadedProps {
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

/** A whole screen: its heading, then its cards. */
export function Page({ title, description, actions, children }: HeadedProps): ReactNode {
  return (
    <div className="page">
      <header className="heading">
        <div className="grow">
          <h1>{title}</h1>
          {description && <p className="muted">{description}</p>}
        </div>
        {actions && <div className="cluster">{actions}</div>}
      </header>
      {children}
    </div>
  );
}

export function Card({ title, description, actions, children }: HeadedProps): ReactNode {
  const titleId = useId();
  return (
    <section className="card" aria-labelledby={titleId}>
      <header className="heading">
        <div className="grow">
          <h2 id={titleId}>{title}</h2>
          {description && <p className="muted">{description}</p>}
        </div>
        {actions && <div className="cluster">{actions}</div>}
      </header>
      {children}
    </section>
  );
}

interface RowProps {
  icon?: LucideIcon;
  /** Takes the icon's place: a thumbnail or a checkbox. */
  leading?: ReactNode;
  title: ReactNode;
  detail?: ReactNode;
  /** Badges and buttons, at the right. */
  children?: ReactNode;
}

/** One thing in a list. Put rows inside Rows or VirtualList. */
export function Row({ icon: Icon, leading, title, detail, children }: RowProps): ReactNode {
  return (
    <div className="row" role="listitem">
      {leading}
      {Icon && (
        <span className="tile">
          <Icon aria-hidden />
        </span>
      )}
      <div className="grow">
        <div className="row-title">{title}</div>
        {detail && <div className="row-detail">{detail}</div>}
      </div>
      {children && <div className="cluster">{children}</div>}
    </div>
  );
}

export function Rows({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <div className="rows" role="list" aria-label={label}>
      {children}
    </div>
  );
}

/** Labelled values, in two columns. */
export function Facts({ facts }: { facts: { label: string; value: ReactNode }[] }): ReactNode {
  return (
    <dl className="facts">
      {facts.map((fact, index) => (
        <Fragment key={index}>
          <dt>{fact.label}</dt>
          <dd>{fact.value}</dd>
        </Fragment>
      ))}
    </dl>
  );
}
