import type { FieldState } from "./use-field.ts";

const scrollToMessage = (message: HTMLElement | null) =>
  void message?.scrollIntoView({ block: "nearest" });

export function Message({ field }: { field: FieldState }) {
  return field.message ? (
    <p class="message" id={field.messageId} role="alert" ref={scrollToMessage}>
      {field.message}
    </p>
  ) : null;
}
