#pragma once

#include "cli/command.hpp"

namespace cuquery {

extern const Command listCommand, showCommand, attrCommand, ccCommand, checkCommand, peersCommand, doctorCommand,
    kernelCommand, compatCommand, snapshotCommand, diffCommand, devicequeryCommand;

/// The fields of the rows that check and diff print.
const FieldList& conditionFields();
const FieldList& differenceFields();

}  // namespace cuquery
