#ifndef CURVESUM_INVERT_OPTIMIZER_PLOT_H_
#define CURVESUM_INVERT_OPTIMIZER_PLOT_H_

#include <string>

#include "curvesum/invert/optimizer/report.h"

namespace curvesum::optimizer {

// Time against memory, both on logarithmic axes, in one panel for each field.
std::string FrontierSvg(const Report& report);

}  // namespace curvesum::optimizer

#endif  // CURVESUM_INVERT_OPTIMIZER_PLOT_H_
