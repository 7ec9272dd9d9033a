import type { Command } from 'commander';
import { setAction } from '../action.ts';
import { formatGrid } from '../terminal.ts';

export function addDevicesCommand(program: Command): void {
  const command = program
    .command('devices')
    .description('List the backends, and say why any is not available');
  setAction(command, async ({ api }) => {
    const backends = await api.devices.list();
    const rows = backends.map(({ name, available, device, reason, software }) => [
      name,
      software ? 'by name' : available ? 'yes' : 'no',
      device ?? reason ?? '',
    ]);
    return {
      result: { backends },
      text: formatGrid([['Backend', 'Available', 'Details'], ...rows]),
      backend: backends.find(({ available, software }) => available && !software)?.name,
    };
  });
}
