// Preloaded with `node --require`, so that work is shared among eight threads however few cores there are.
require('node:os').availableParallelism = () => 8;
require('node:module').syncBuiltinESMExports();
