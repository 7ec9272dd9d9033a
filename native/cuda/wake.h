#pragma once

namespace weft::cuda {

// Starts the driver and, unless `ordinal` is negative, that card's context, so that opening it later is
// quick. A failure is left for the opening to meet and explain.
void wake(int ordinal);

}  // namespace weft::cuda
