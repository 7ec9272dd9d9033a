<script setup lang="ts">
import { NInput } from 'naive-ui';
import { computed, ref } from 'vue';
import { encodings, type ImportOptions } from '../../../electron/common/import/options.ts';
import NumberBox from '../../components/controls/NumberBox.vue';
import ChoiceBox from './ChoiceBox.vue';
import { withAutomatic, yesOrNo, type Choice } from './choices.ts';
import { useImport } from './store.ts';

interface Field {
  option: keyof ImportOptions;
  label: string;
  help: string;
  choices: Choice<unknown>[];
  /** What was found, to show beside "Automatic". */
  found?: unknown;
  applies: boolean;
}

const OTHER = Symbol();
const separators: Choice<unknown>[] = [
  [',', 'Comma'],
  ['tab', 'Tab'],
  [';', 'Semicolon'],
  ['space', 'Spaces'],
  ['|', 'Bar |'],
  ['::', 'Two colons ::'],
  [OTHER, 'Other…'],
];
const encodingChoices: Choice<unknown>[] = [
  ['utf-8', 'UTF-8'],
  ...Object.entries(encodings).map(([name, script]): Choice<string> => [name, `${script} (${name})`]),
];

const wizard = useImport();
const hasOwnSeparator = ref(false);
// With no preview the options stay on offer, since one of them may be the cure.
const isText = computed(() => !wizard.preview || wizard.preview.table?.separator !== undefined);
const hasLoosePlan = computed(() => !wizard.preview || wizard.preview.table?.header !== undefined);

const fields = computed(() => {
  const { table, kind } = wizard.preview ?? {};
  const all: Field[] = [
    {
      option: 'sheet',
      label: 'Sheet',
      help: 'The sheet of the workbook that holds the table.',
      choices: table?.sheets?.all.map((name) => [name, name]) ?? [],
      found: table?.sheets?.chosen,
      applies: !!table?.sheets,
    },
    {
      option: 'layout',
      label: 'Layout',
      help: 'What one line of the table holds.',
      choices: [
        ['rows', 'One pair on each line'],
        ['lists', 'Lists of items or neighbours'],
        ['matrix', 'A matrix'],
      ],
      found: table?.layout,
      applies: !wizard.preview || !!table,
    },
    {
      option: 'rowIds',
      label: 'First cell',
      help: 'Whether a line begins with its own user or vertex. If not, the lines are numbered from 0.',
      choices: yesOrNo("The line's own id", 'Like the others'),
      found: table?.rowIds,
      applies: table?.rowIds !== undefined,
    },
    {
      option: 'separator',
      label: 'Separator',
      help: 'What stands between two fields of a line.',
      choices: separators,
      found: table?.separator,
      applies: isText.value,
    },
    {
      option: 'header',
      label: 'Header',
      help: 'Whether the first row holds names, and so is not data.',
      choices: yesOrNo('A row names the columns', 'None'),
      found: table?.header,
      applies: hasLoosePlan.value,
    },
    {
      option: 'encoding',
      label: 'Encoding',
      help: 'How letters are stored. Change it if accents look wrong in the preview.',
      choices: encodingChoices,
      applies: isText.value || !table,
    },
    {
      option: 'quotes',
      label: 'Quotes',
      help: 'Whether a separator between double quotes is part of the field.',
      choices: yesOrNo('Enclose fields', 'Are plain text'),
      applies: isText.value,
    },
    {
      option: 'decimal',
      label: 'Decimal mark',
      help: 'What parts whole numbers from fractions.',
      choices: [
        ['point', 'Point: 1,234.5'],
        ['comma', 'Comma: 1.234,5'],
      ],
      applies: wizard.roles.includes('value') && !!table,
    },
    {
      option: 'dateOrder',
      label: 'Dates',
      help: 'The order of the parts in a date such as 03/04/05.',
      choices: [
        ['dmy', 'Day, month, year'],
        ['mdy', 'Month, day, year'],
        ['ymd', 'Year, month, day'],
      ],
      applies: wizard.roles.includes('time'),
    },
    {
      option: 'directed',
      label: 'Direction',
      help: 'Whether an edge points one way, as a link or a citation does.',
      choices: yesOrNo('From source to target', 'None'),
      applies: kind === 'graph',
    },
  ];
  return all.filter(({ applies }) => applies);
});

function choose({ option }: Field, value: unknown): unknown {
  if (option === 'separator') hasOwnSeparator.value = value === OTHER;
  return value === OTHER || wizard.change({ [option]: value });
}
</script>

<template>
  <section class="card stack tight" aria-label="How the file is read">
    <h2>How the file is read</h2>
    <div class="fields short">
      <template v-for="field in fields" :key="field.option">
        <span class="muted" :title="field.help">{{ field.label }}</span>
        <div class="row">
          <ChoiceBox
            class="grow"
            :label="field.label"
            :title="field.help"
            :choices="withAutomatic(field.choices, wizard.options[field.option], field.found)"
            :model-value="
              field.option === 'separator' && hasOwnSeparator ? OTHER : wizard.options[field.option]
            "
            @update:model-value="choose(field, $event)"
          />
          <NInput
            v-if="field.option === 'separator' && hasOwnSeparator"
            class="grow"
            size="small"
            :maxlength="8"
            placeholder="Such as ~"
            :input-props="{ 'aria-label': 'Other separator' }"
            @update:value="wizard.change({ separator: $event || undefined })"
          />
        </div>
      </template>
      <template v-if="hasLoosePlan">
        <span class="muted" title="Titles or notes above the table, which are not data.">Lines to skip</span>
        <NumberBox
          size="small"
          :min="0"
          whole
          placeholder="Automatic"
          :value="wizard.options.skipLines ?? null"
          label="Lines to skip"
          @update:value="wizard.change({ skipLines: $event ?? undefined })"
        />
      </template>
      <template
        v-if="wizard.preview?.table && wizard.preview.kind === 'ratings' && wizard.roles.includes('value')"
      >
        <span class="muted" title="A value that stands for no rating. Its rows are left out.">Not rated</span>
        <NumberBox
          size="small"
          placeholder="Such as -1 or 99"
          :value="wizard.options.unrated ?? null"
          label="Not rated"
          @update:value="wizard.change({ unrated: $event ?? undefined })"
        />
      </template>
    </div>
  </section>
</template>
