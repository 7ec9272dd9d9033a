import { createDiscreteApi } from 'naive-ui';
import { toFailure } from '../electron/common/errors.ts';
import { controlTheme } from './theme.ts';

const ERROR_SHOWN_MS = 15_000;

const { message } = createDiscreteApi(['message'], {
  configProviderProps: controlTheme,
  messageProviderProps: {
    placement: 'bottom-right',
    max: 3,
    keepAliveOnHover: true,
    containerStyle: { bottom: '40px' },
  },
});

/** A passing word that something was done, and any remarks on it, which stay longer. */
export function notify(text: string, remarks: string[] = []): void {
  message.success(text);
  for (const remark of remarks) message.info(remark, { closable: true, duration: ERROR_SHOWN_MS });
}

/** Says nothing of work that the user cancelled. */
export function reportError(error: unknown): void {
  const failure = toFailure(error);
  if (failure.code === 'cancelled') return;
  if (failure.code === 'internal') console.error(error);
  message.error(failure.message, { closable: true, duration: ERROR_SHOWN_MS });
}
