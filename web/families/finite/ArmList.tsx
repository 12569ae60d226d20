import { useState } from "preact/hooks";
import { catalogue } from "../../engine/catalogue/lookup.ts";
import type { Parameter } from "../../engine/catalogue/types.ts";
import { useLab } from "../../state/context.ts";
import { formatCount } from "../../ui/format.ts";
import { IconButton } from "../../ui/IconButton.tsx";
import { DataButton } from "../shared/forms.tsx";
import { Message } from "../shared/Message.tsx";
import { NumberInput } from "../shared/NumberInput.tsx";
import { Slider } from "../shared/Slider.tsx";
import { useSliderRange } from "../shared/slider-range.ts";
import { useField } from "../shared/use-field.ts";
import { dragMean } from "../structured/structures.ts";
import { withArm, withName, withoutArm } from "./arms.ts";

const pageSize = 12;

interface Props {
  means: unknown[];
  parameter: Parameter;
}

export function ArmList({ means, parameter }: Props) {
  const lab = useLab();
  const [requestedPageIndex, setPageIndex] = useState(0);
  const lastPageIndex = Math.ceil(means.length / pageSize) - 1;
  const pageIndex = Math.min(requestedPageIndex, lastPageIndex);
  const firstIndex = pageIndex * pageSize;
  const pageMeans = means.slice(firstIndex, firstIndex + pageSize);
  // All sliders share one range, so that their thumbs can be compared.
  const sliderRange = useSliderRange(parameter, means);

  function addArm() {
    const [low = 0, high = 1] = parameter.slider ?? [];
    lab.applyStructuralEdit((draft, reconciler) => withArm(draft, (low + high) / 2, reconciler));
    setPageIndex(Math.floor(means.length / pageSize));
  }

  return (
    <>
      <div class="arms">
        {pageMeans.map((_, index) => (
          <ArmRow
            key={firstIndex + index}
            arm={firstIndex + index}
            means={means}
            parameter={parameter}
            scale={sliderRange}
          />
        ))}
      </div>
      {lastPageIndex > 0 && (
        <div class="row spread">
          <IconButton
            icon="back"
            label="Earlier arms"
            disabled={pageIndex === 0}
            onClick={() => setPageIndex(pageIndex - 1)}
          />
          <span class="muted">
            Arms {formatCount(firstIndex + 1)} to {formatCount(firstIndex + pageMeans.length)} of{" "}
            {formatCount(means.length)}
          </span>
          <IconButton
            icon="forward"
            label="Later arms"
            disabled={pageIndex === lastPageIndex}
            onClick={() => setPageIndex(pageIndex + 1)}
          />
        </div>
      )}
      <div class="row">
        <IconButton
          icon="plus"
          label="Add arm"
          text
          disabled={means.length >= catalogue.limits.arms}
          onClick={addArm}
        />
        <DataButton
          label="Paste means"
          purpose="means"
          source={means.length <= 1000 ? means.join(", ") : ""}
        />
      </div>
    </>
  );
}

function ArmRow({
  arm,
  means,
  parameter,
  scale,
}: Props & { arm: number; scale: ReturnType<typeof useSliderRange> }) {
  const lab = useLab();
  const meanField = useField(["environment", "means", arm]);
  const nameField = useField(["environment", "names", arm]);
  const label = `Mean of arm ${arm + 1}`;
  return (
    <div class="arm">
      <input
        type="text"
        class="quiet"
        aria-label={`Name of arm ${arm + 1}`}
        placeholder={`Arm ${arm + 1}`}
        value={String(nameField.value ?? "")}
        onInput={({ currentTarget }) =>
          lab.editDraft(
            (draft) => withName(draft, means.length, arm, currentTarget.value),
            nameField.id,
          )
        }
        onBlur={nameField.endGesture}
        {...nameField.aria}
      />
      <Slider
        field={
          lab.draft.value?.environment.structure
            ? { ...meanField, set: (value) => dragMean(lab, arm, value) }
            : meanField
        }
        label={label}
        {...scale}
      />
      <NumberInput
        field={meanField}
        parameter={{ ...parameter, type: "number", required: true }}
        label={label}
      />
      <IconButton
        icon="close"
        label={`Remove arm ${arm + 1}`}
        disabled={means.length === 1}
        onClick={() =>
          lab.applyStructuralEdit((draft, reconciler) => withoutArm(draft, arm, reconciler))
        }
      />
      <Message field={meanField} />
      <Message field={nameField} />
    </div>
  );
}
