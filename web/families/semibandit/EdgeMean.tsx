import { useLab } from "../../state/context.ts";
import { withValue } from "../../state/draft.ts";
import { Message } from "../shared/Message.tsx";
import { NumberInput } from "../shared/NumberInput.tsx";
import { Slider } from "../shared/Slider.tsx";
import { useField } from "../shared/use-field.ts";

interface Props {
  name: string;
  /** The edge's index in `means`. */
  edgeIndex: number;
  means: number[];
}

const meansPath = ["environment", "means"];

/** Edits one edge's mean loss. The first edit writes a default pattern into the document. */
export function EdgeMean({ name, edgeIndex, means }: Props) {
  const lab = useLab();
  const meanField = useField([...meansPath, edgeIndex]);
  const field = {
    ...meanField,
    value: meanField.value ?? means[edgeIndex],
    set: (newMean: unknown) => {
      const updatedMeans = means.map((mean, index) => (index === edgeIndex ? newMean : mean));
      lab.editDraft((draft) => withValue(draft, meansPath, updatedMeans), `edge ${edgeIndex}`);
    },
  };
  const label = `Mean loss, ${name}`;
  return (
    <div class="field">
      <label for={field.id}>{label}</label>
      <Slider field={field} label={label} range={[0, 1]} />
      <NumberInput
        field={field}
        parameter={{ key: "mean", label, type: "number", range: [0, 1], help: "", required: true }}
      />
      <Message field={field} />
    </div>
  );
}
