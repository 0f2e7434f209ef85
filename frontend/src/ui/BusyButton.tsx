import type { ComponentProps } from "react";
import { Icon, type IconName } from "./Icon";

interface Props extends ComponentProps<"button"> {
  busy: boolean;
  icon?: IconName;
}

/** Ignores clicks while its work is under way. Unlike a disabled button, it keeps the focus. */
export function BusyButton({ busy, icon, onClick, className = "", children, ...rest }: Props) {
  return (
    <button
      type="button"
      {...rest}
      className={`button ${className}`}
      aria-disabled={busy}
      onClick={busy ? (event) => event.preventDefault() : onClick}
    >
      {busy ? <Icon name="spinner" /> : icon && <Icon name={icon} />}
      {children}
    </button>
  );
}
