import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

interface ButtonProps extends ComponentProps<"button"> {
  variant?: "primary" | "secondary" | "quiet" | "danger";
  small?: boolean;
  icon?: LucideIcon;
  /** Shows a spinner and ignores clicks, but keeps the keyboard's focus. */
  busy?: boolean;
}

export function Button({ variant = "secondary", small, icon: Icon, busy, onClick, children, ...rest }: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      className={`button ${variant}`}
      data-small={small}
      aria-disabled={busy}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      {...rest}
    >
      {busy ? <LoaderCircle className="spin" aria-hidden /> : Icon && <Icon aria-hidden />}
      {children}
    </button>
  );
}

/** A button with only an icon. The label is its tooltip and its name for screen readers. */
export function IconButton({ label, ...rest }: ButtonProps & { icon: LucideIcon; label: string }): ReactNode {
  return <Button variant="quiet" small data-icon aria-label={label} title={label} {...rest} />;
}
