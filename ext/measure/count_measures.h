// count(*), count(x) and count(DISTINCT x).
#pragma once

#include "measure/measure.h"

namespace hopper {

MeasureDefinition define_row_count(MeasureDefinition definition);
MeasureDefinition define_value_count(MeasureDefinition definition);
MeasureDefinition define_distinct_count(MeasureDefinition definition);

}  // namespace hopper
