import { defineFeature } from '../../feature.ts';
import { api } from '../../rpc.ts';
import { useNavigation } from '../../stores/navigation.ts';

export default defineFeature({
  commands: {
    async 'open-sample'() {
      const [id] = await api.shell.addSamples();
      useNavigation().show({ kind: 'dataset', id: id! });
    },
  },
});
