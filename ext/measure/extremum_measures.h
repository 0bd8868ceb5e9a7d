// min(x) and max(x).
#pragma once

#include "measure/measure.h"

namespace hopper {

MeasureDefinition define_min(MeasureDefinition definition);
MeasureDefinition define_max(MeasureDefinition definition);

}  // namespace hopper
