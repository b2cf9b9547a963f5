#ifndef CURVESUM_INPUT_FOLDER_DATASET_H_
#define CURVESUM_INPUT_FOLDER_DATASET_H_

#include <memory>
#include <string>

#include "curvesum/input/dataset.h"

namespace curvesum::input {

std::unique_ptr<Dataset> NewFolderDataset(std::string path, FindOptions options);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_FOLDER_DATASET_H_
