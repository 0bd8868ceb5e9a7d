// Sums, averages, variances and standard deviations.
#pragma once

#include <memory>
#include <span>

#include "measure/measure.h"
#include "numeric/moment_statistics.h"

namespace hopper {

inline MomentStatistic get_moment_statistic(const MeasureCall& call) {
  return static_cast<MomentStatistic>(call.definition->variant);
}

MeasureDefinition define_moment_measure(MomentStatistic statistic, MeasureDefinition definition);

std::unique_ptr<FrameEvaluator> create_moment_evaluator(std::span<const MeasureCall> calls,
                                                        const EvaluatorContext& context);

}  // namespace hopper
