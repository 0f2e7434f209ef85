import { Icon } from "../../ui/Icon";

/** Something that was added to a form, with a button that takes it out again. */
export function TakeBack({ label, onRemove }: { label: string; onRemove: () => void }) {
  return (
    <p className="take-back small">
      {label}
      <button
        type="button"
        className="button quiet compact"
        aria-label={`Remove ${label}`}
        onClick={onRemove}
      >
        <Icon name="cross" />
      </button>
    </p>
  );
}
