import { expect, it } from 'vitest';
import { ArrayFolder } from '../../../electron/engine/project/storage/array-folder.ts';
import { StoredStrings, writeStrings } from '../../../electron/engine/project/storage/string-table.ts';
import { useTemporaryFolder } from '../../support/temporary-folder.ts';

const at = useTemporaryFolder();

it('finds a text alike before and after it has built an index', () => {
  const texts = ['', 'Zoë', '\ufffd', ...Array.from({ length: 70_000 }, (_, code) => String(code))];
  const wanted = ['', 'Zoë', 'Zoe', '\ud800', '7', '07', '65532', '65533', '69999', '70000'];
  const folder = new ArrayFolder(at());
  try {
    writeStrings(folder, 'ids', texts.length, (code) => texts[code]);
    const table = new StoredStrings(folder, 'ids');
    for (let round = 0; round < 4; round++)
      expect(wanted.map((text) => table.codeOf(text))).toEqual(wanted.map((text) => texts.indexOf(text)));
  } finally {
    folder.close();
  }
});
