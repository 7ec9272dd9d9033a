// Imported before any schema is built: zod otherwise tries `eval`, which the content policy forbids.
import { z } from 'zod';

z.config({ jitless: true });
