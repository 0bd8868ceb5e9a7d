// first(x) and last(x): the earliest and latest value that is not missing.
#pragma once

#include "measure/measure.h"

namespace hopper {

MeasureDefinition define_first(MeasureDefinition definition);
MeasureDefinition define_last(MeasureDefinition definition);

}  // namespace hopper
