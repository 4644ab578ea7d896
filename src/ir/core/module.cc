// Instructions, blocks and functions: making them, linking them and changing them.
#include "loopguard/ir/module.h"

#include <algorithm>

#include "src/support/tables.h"

namespace loopguard {

Module::Module(Dialect dialect, size_t insts) : dialect_(dialect), words_(1) {
  if (insts != 0) Reserve(insts);
  // Index 0 of each table is a record that names nothing, so following a missing link is harmless.
  insts_.Add({});
  functions_.Add({});
  blocks_.Add({});
  blocks_.Add({});  // The root.
  controls_.emplace_back();
  attributes_.emplace_back();
}

PoolList Module::Pool(Values values) {
  const PoolList list = {static_cast<uint32_t>(pool_.size()), static_cast<uint32_t>(values.size())};
  AppendTo(pool_, values);
  return list;
}

PoolList Module::Append(PoolList list, ValueId value) {
  // A list that has to move takes as much spare room again, so that appending stays linear.
  static constexpr ValueId kSpare(UINT32_MAX);
  const uint32_t end = list.offset + list.count;
  if (list.count != 0 && end < pool_.size() && pool_[end] == kSpare) {
    pool_[end] = value;
  } else if (end == pool_.size()) {
    pool_.push_back(value);
  } else {
    list = Pool(View(list));
    pool_.push_back(value);
    pool_.insert(pool_.end(), list.count, kSpare);
  }
  return {list.offset, list.count + 1};
}

FunctionId Module::AddFunction(std::string_view name, TypeId return_type) {
  const BlockId body = blocks_.Add({.function = FunctionId(functions_.size())});
  return functions_.Add({.name = std::string(name), .return_type = return_type, .body = body});
}

InstId Module::NewInst(Op op, TypeId type, Values operands, uint32_t aux) {
  Inst record = {.op = op, .type = type, .aux = aux};
  StoreOperands(record, operands);
  return insts_.Add(record);
}

InstId Module::NewControl(Op op, Values operands, uint32_t block_count, FunctionId function) {
  LOOPGUARD_CHECK(Has(op, kControl) && block_count > 0);
  const InstId control = NewInst(op, kVoid, operands, static_cast<uint32_t>(controls_.size()));
  controls_.push_back({.first_block = BlockId(blocks_.size()), .block_count = block_count});
  for (uint32_t n = 0; n < block_count; ++n) blocks_.Add({.parent = control, .function = function});
  return control;
}

ValueId Module::AddParam(BlockId block, TypeId type) {
  PoolList& list = blocks_[block].list;
  const ValueId param = insts_.Add(
      {.op = Op::kParam, .type = type, .block = block, .slots = {ValueId(list.count), ValueId()}});
  list = Append(list, param);
  Touch(block);
  return param;
}

ValueId Module::AddResult(InstId control, TypeId type) {
  PoolList& list = controls_[Change(control).aux].results;
  const ValueId result = insts_.Add({.op = Op::kResult,
                                     .type = type,
                                     .aux = control.index,
                                     .slots = {ValueId(list.count), ValueId()}});
  list = Append(list, result);
  return result;
}

void Module::SetParams(BlockId block, Values params) {
  for (uint32_t index = 0; index < params.size(); ++index) {
    insts_[params[index]].block = block;
    insts_[params[index]].slots[0] = ValueId(index);
  }
  blocks_[block].list = Pool(params);
  Touch(block);
}

void Module::SetResults(InstId control, Values results) {
  for (uint32_t index = 0; index < results.size(); ++index) {
    insts_[results[index]].aux = control.index;
    insts_[results[index]].slots[0] = ValueId(index);
  }
  controls_[Change(control).aux].results = Pool(results);
}

void Module::SetSelectors(BlockId block, Values selectors) {
  blocks_[block].list = Pool(selectors);
  Touch(block);
}

void Module::Insert(BlockId block, InstId before, InstId inst) {
  Inst& record = insts_[inst];
  Block& owner = blocks_[block];
  LOOPGUARD_CHECK(!record.block && (!before || insts_[before].block == block));
  InstId& back_link = before ? insts_[before].prev : owner.last;
  record.block = block;
  record.prev = back_link;
  record.next = before;
  (back_link ? insts_[back_link].next : owner.first) = inst;
  back_link = inst;
  if (record.op == Op::kLoop) ++loop_revision_;
  Touch(block);
}

void Module::Remove(InstId inst) {
  Inst& record = Change(inst);
  LOOPGUARD_CHECK(record.block && !Has(record.op, kDetached));
  Block& owner = blocks_[record.block];
  (record.prev ? insts_[record.prev].next : owner.first) = record.next;
  (record.next ? insts_[record.next].prev : owner.last) = record.prev;
  record.block = {};
  record.prev = record.next = {};
  if (Has(record.op, kControl)) ++loop_revision_;  // An `if` or `switch` may hold loops.
}

void Module::SetOperand(InstId inst, uint32_t index, ValueId value) {
  LOOPGUARD_CHECK(index < operands(inst).size() && !IsConstant(inst));
  Inst& record = Change(inst);
  const bool pooled = record.inline_count > Inst::kInlineOperands;
  (pooled ? pool_[record.slots[0].index + index] : record.slots[index]) = value;
}

void Module::SetOperands(InstId inst, Values operands) {
  LOOPGUARD_CHECK(!Has(op(inst), kDetached));
  StoreOperands(Change(inst), operands);
}

void Module::AddOperand(InstId inst, ValueId value) {
  LOOPGUARD_CHECK(!Has(op(inst), kDetached));
  Inst& record = Change(inst);
  if (record.inline_count < Inst::kInlineOperands) {
    record.slots[record.inline_count++] = value;
    return;
  }
  const bool pooled = record.inline_count > Inst::kInlineOperands;
  const PoolList list = Append(
      pooled ? PoolList{record.slots[0].index, record.slots[1].index} : Pool(record.slots), value);
  record.inline_count = Inst::kInlineOperands + 1;
  record.slots = {ValueId(list.offset), ValueId(list.count)};
}

void Module::Replace(InstId inst, Op op, Values operands, uint32_t aux) {
  LOOPGUARD_CHECK(!Has(op, kControl | kDetached) && !Has(this->op(inst), kControl));
  SetOperands(inst, operands);
  insts_[inst].op = op;
  insts_[inst].aux = aux;
}

void Module::Reserve(size_t insts) {
  insts_.reserve(insts);
  // In the proportions of typical shaders.
  blocks_.reserve((insts / 9) + 8);
  controls_.reserve((insts / 24) + 4);
  pool_.reserve((insts / 8) + 8);
  positions_.Reserve((insts / 6) + 8);
  functions_.reserve((insts / 128) + 3);
  attributes_.reserve((insts / 128) + 8);
  constants_.Reserve((insts / 12) + 8);
  names_.Reserve(insts);
}

void Module::ShrinkToFit() {
  constants_ = {};
  origins_.resize(std::min(origins_.size(), insts_.size()));
  Shrink(controls_, pool_, attributes_, words_);
  insts_.shrink_to_fit();
  blocks_.shrink_to_fit();
  functions_.shrink_to_fit();
  zeros_.shrink_to_fit();
  origins_.shrink_to_fit();
  types_.ShrinkToFit();
  names_.ShrinkToFit();
  positions_.ShrinkToFit();
}

size_t Module::bytes() const {
  size_t total = types_.bytes() + insts_.bytes() + blocks_.bytes() + functions_.bytes() +
                 HeapBytes(controls_) + HeapBytes(pool_) + constants_.bytes() + zeros_.bytes() +
                 names_.bytes() + HeapBytes(attributes_) + positions_.bytes() + HeapBytes(words_) +
                 origins_.bytes() + HeapBytes(scoped_filters_);
  for (const Attributes& attributes : attributes_) total += HeapBytes(attributes.unknown);
  const auto add_filters = [&](const std::vector<DiagnosticFilter>& filters) {
    total += HeapBytes(filters);
    for (const DiagnosticFilter& filter : filters) total += HeapBytes(filter.rule);
  };
  for (const FunctionId function : functions()) {
    total += HeapBytes(functions_[function].name);
    add_filters(functions_[function].filters);
  }
  add_filters(directives_.filters);
  for (const ScopedFilter& scoped : scoped_filters_) total += HeapBytes(scoped.filter.rule);
  for (const std::vector<std::string>* names : {&directives_.enables, &directives_.requirements}) {
    total += HeapBytes(*names);
    for (const std::string& name : *names) total += HeapBytes(name);
  }
  return total;
}

}  // namespace loopguard
