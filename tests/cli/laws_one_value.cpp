// Law 1: a field has one value, whatever the command, the format, the other fields and the source.
#include <fmt/format.h>

#include <functional>

#include "support/subjects.hpp"

namespace {

const std::string library = "$(cat $BUILD/emulator) $BUILD/library_probe";

/// The rows of `attr --list` for which `isWanted` holds.
std::vector<Json> fieldsWhere(bool (*isWanted)(const Json&)) {
  std::vector<Json> fields = Sandbox().json("cuquery attr --list --json")["fields"];
  std::erase_if(fields, std::not_fn(isWanted));
  return fields;
}

bool isMeasured(const Json& field) { return field["group"] == "Measured"; }
bool isOfContext(const Json& field) { return field["group"] == "Context"; }
bool isVerdict(const Json& field) { return field["name"].get<std::string>().starts_with("health"); }
bool isPlain(const Json& field) { return !isMeasured(field) && !isOfContext(field); }

/// The fields that are no bare attribute of the driver's. They have the most ways to go wrong.
bool isReadOrDerived(const Json& field) { return isPlain(field) && field["attribute"].is_null(); }

/// One GPU with its host's fields, and the status of the command that printed it.
struct FullRecord {
  int status;
  Json values;
};

Json valuesIn(const Json& document) {
  Json values = document.value("host", Json::object());
  if (document.contains("devices")) values.update(document["devices"].at(0), true);
  values.erase("takenAt");  // The time alone differs from run to run.
  return values;
}

FullRecord saveFullRecord(Sandbox& box, const std::string& options) {
  const Run run = box.run("cuquery snapshot -d $GPU " + options + " | tee full.json");
  return {run.status, valuesIn(run.json())};
}

/// Without the quotes, brackets and separators in which formats differ.
std::string bare(std::string text) {
  std::erase_if(text, [](char letter) { return std::string_view("\"'[],; \n").find(letter) != std::string::npos; });
  return text == "none" ? "" : text;
}

std::string bareValue(const Json& value) { return value.is_null() ? "" : bare(value.dump()); }

std::string fromText(const std::string& out, const std::string& /*name*/) { return bare(out); }

std::string fromJson(const std::string& out, const std::string& name) {
  return bareValue(valuesIn(Json::parse(out)).value(name, Json()));
}

std::string fromEnv(const std::string& out, const std::string& /*name*/) {
  const std::string prefix = "CUQUERY_DEVICES_0_";
  std::string value;
  for (const std::string& line : linesOf(out)) {
    if (line.starts_with(prefix) && !line.starts_with(prefix + "ERROR=")) value = line.substr(line.find('=') + 1);
  }
  return bare(value);
}

/// A way to ask for one field, whose name is in $FIELD.
struct Way {
  std::string command;
  std::string (*valueIn)(const std::string& out, const std::string& name);

  /// `list` and `show` print what they have. The others print nothing if anything fails.
  [[nodiscard]] bool alwaysPrints() const { return command.find(" -o ") != std::string::npos; }
};

const Way plainAttr{"cuquery attr $FIELD -d $GPU", fromText};

/// `list` and `show` measure nothing, and neither does the library when it reads a field.
std::vector<Way> waysToAsk(bool mustMeasure) {
  std::vector<Way> ways{plainAttr, {plainAttr.command + " --from full.json", fromText}};
  if (!mustMeasure) ways.push_back({library + " $FIELD $GPU | tr -d '\\r'", fromText});
  for (const std::string command : {"attr", "list -o", "show -o"}) {
    for (const std::string source : {"", " --from full.json"}) {
      if (mustMeasure && command != "attr" && source.empty()) continue;
      const std::string start = fmt::format("cuquery {} $FIELD -d $GPU{}", command, source);
      append(ways, {{start + " --json", fromJson},
                    {start + " --csv --no-header", fromText},
                    {start + " --format env", fromEnv}});
    }
  }
  return ways;
}

struct Question {
  Json field;
  Way way;
};

void checkAnswer(const Question& question, const Run& run, const FullRecord& full) {
  const std::string name = question.field["name"];
  INFO("FIELD=", name, "; ", question.way.command, "\n", run.err);
  const Json value = full.values.value(name, Json());
  const std::string answer = question.way.valueIn(run.out, name);
  const bool mayRefuse = !question.way.alwaysPrints() && (full.status != 0 || value.is_null());
  if (mayRefuse && run.status != 0 && answer.empty()) return;
  CHECK(answer == bareValue(value));
  if (question.way.alwaysPrints() && isPlain(question.field)) CHECK(run.status == full.status);
  if (full.status == 0 && !value.is_null()) CHECK(run.status == 0);
}

/// A snapshot leaves out the few fields that are slow to read.
bool isInRecord(const Json& field, const FullRecord& full) { return full.values.contains(field["name"]); }

void checkAnswers(Sandbox& box, std::vector<Question> questions, const FullRecord& full) {
  std::erase_if(questions, [&](const Question& question) { return !isInRecord(question.field, full); });
  Lines commands;
  for (const Question& question : questions) {
    commands.push_back(fmt::format("FIELD={}; {}", question.field["name"].dump(), question.way.command));
  }
  const std::vector<Run> runs = box.runEach(commands);
  for (std::size_t i = 0; i < runs.size(); ++i) checkAnswer(questions[i], runs[i], full);
}

/// A flag's name, or else that the field equals the value.
std::string conditionOn(const Json& field, const Json& value) {
  if (field["type"] == "flag") return field["name"];
  const std::string unit = field["unit"] == "bytes" ? "B" : field["unit"];
  return field["name"].get<std::string>() + "==" + (value.is_string() ? value.get<std::string>() : value.dump() + unit);
}

void checkConditions(Sandbox& box, const std::vector<Json>& fields, const FullRecord& full) {
  for (const Json& field : fields) {
    if (!isInRecord(field, full)) continue;
    const Json& value = full.values[field["name"].get<std::string>()];
    if (field["type"] != "flag" && (value.is_null() || value.is_array())) continue;
    const std::string command = fmt::format("cuquery check '{}' -d $GPU", conditionOn(field, value));
    CAPTURE(command);
    const bool isMet = !value.is_null() && value != false;
    const std::vector<Run> runs = box.runEach({command, command + " --from full.json"});
    for (const Run& run : runs) {
      if (full.status == 0) CHECK(run.status == (isMet ? 0 : 1));
      if (full.status != 0 && isPlain(field)) CHECK(run.status == full.status);
      if (!isMet) CHECK(run.status != 0);
    }
  }
}

std::vector<Question> questionsOn(const std::vector<Json>& fields, Deck<Way>& ways) {
  std::vector<Question> questions;
  for (const Json& field : fields) {
    for (const Way& way : ways.deal(1)) questions.push_back({field, way});
  }
  return questions;
}

/// Each field that both have is the same in both, and so is the reason for each null.
void checkAgreement(const Json& values, const Json& full) {
  for (const auto& member : values.items()) {
    const std::string& name = member.key();
    if (!full.contains(name) || name == "faults" || name == "error") continue;
    CAPTURE(name);
    if (member.value().is_object()) checkAgreement(member.value(), full[name]);
    if (!member.value().is_object()) CHECK(member.value() == full[name]);
  }
}

void checkWholeAnswers(Sandbox& box, const Lines& commands, const FullRecord& full) {
  const std::vector<Run> runs = box.runEach(commands);
  for (std::size_t i = 0; i < runs.size(); ++i) {
    CAPTURE(commands[i]);
    checkAgreement(valuesIn(runs[i].json()), full.values);
  }
}

Subjects mixOfSubjects(std::size_t recorded, std::size_t madeUp, std::size_t undelivering = 0) {
  return someOf({{recordedSubjects(), recorded},
                 {unhealthySubjects(), madeUp},
                 {lostSubjects(), madeUp},
                 {undeliveringSubjects(), undelivering}});
}

/// The samples of one GPU, without the labels that only some choices of fields give them.
Lines samplesIn(const std::string& metrics) {
  Lines samples;
  for (std::string line : linesOf(metrics)) {
    if (line.starts_with('#') || line.starts_with("cuquery_failure")) continue;
    for (const std::string label : {"hostname=\"", "uuid=\""}) {
      const std::size_t start = line.find(label);
      if (start != std::string::npos) line.erase(start, line.find('"', start + label.size()) + 1 - start);
    }
    samples.push_back(bare(line));
  }
  return samples;
}

/// Every null and every failure, at any depth, has a typed cause.
void checkCauses(const Json& node) {
  if (!node.is_structured()) return;
  for (const Json& child : node) checkCauses(child);
  if (!node.is_object()) return;
  Json causes = node.value("causes", Json::object());
  Lines uncaused;
  if (node.contains("message") && node.value("cause", "unknown") == "unknown") uncaused.push_back(node["message"]);
  for (const auto& member : node.items()) {
    const bool needsCause = member.value().is_null() && !node.contains("message");
    if (needsCause && causes.value(member.key(), "unknown") == "unknown") uncaused.push_back(member.key());
  }
  CHECK(Json(uncaused) == Json::array());
}

}  // namespace

TEST_CASE("each field alone is as in the full record") {
  std::mt19937 random = seededRandom();
  const std::vector<Json> verdicts = fieldsWhere(isVerdict);
  Deck plainFields(fieldsWhere(isPlain), random);
  Deck readFields(fieldsWhere(isReadOrDerived), random);
  Deck ways(waysToAsk(false), random);
  for (const Subject& subject : mixOfSubjects(40, 13)) {
    CAPTURE(subject.name);
    Sandbox box;
    subject.installIn(box);
    const FullRecord full = saveFullRecord(box, "");
    std::vector<Json> fields = plainFields.deal(5);
    if (!sweepsAll()) append(fields, readFields.deal(2));
    checkConditions(box, sweepsAll() ? fields : std::vector{fields.back()}, full);
    append(fields, verdicts);
    checkAnswers(box, questionsOn(fields, ways), full);
  }
}

TEST_CASE("each field of a context alone is as in the full record") {
  std::mt19937 random = seededRandom();
  Deck contextFields(fieldsWhere(isOfContext), random);
  Deck ways(waysToAsk(false), random);
  for (const Subject& subject : mixOfSubjects(4, 1)) {
    CAPTURE(subject.name);
    Sandbox box;
    subject.installIn(box);
    const FullRecord full = saveFullRecord(box, "--context");
    checkAnswers(box, questionsOn(contextFields.deal(3), ways), full);
    checkConditions(box, contextFields.deal(1), full);
    checkWholeAnswers(box, {"cuquery show --json -d $GPU", "cuquery show --context --json -d $GPU"}, full);
  }
}

TEST_CASE("each measured field alone is as in the full record") {
  std::mt19937 random = seededRandom();
  const std::vector<Json> verdict = fieldsWhere([](const Json& field) { return field["name"] == "delivers"; });
  Deck measuredFields(fieldsWhere(isMeasured), random);
  Deck ways(waysToAsk(true), random);
  for (const Subject& subject : mixOfSubjects(2, 1, 4)) {
    CAPTURE(subject.name);
    Sandbox box;
    subject.installIn(box);
    const FullRecord full = saveFullRecord(box, "--bench");
    std::vector<Question> questions = questionsOn(measuredFields.deal(3), ways);
    questions.push_back({verdict.front(), plainAttr});
    checkAnswers(box, questions, full);
    checkConditions(box, sweepsAll() ? measuredFields.deal(1) : verdict, full);
    checkWholeAnswers(box, {"cuquery show --json -d $GPU", "cuquery bench --json -d $GPU"}, full);
  }
}

TEST_CASE("a GPU's record is the same alone, among the others, in the library and through a snapshot") {
  for (const Subject& subject : mixOfSubjects(6, 3)) {
    CAPTURE(subject.name);
    Sandbox box;
    subject.installIn(box);
    const std::string ofGpu = " | jq '.devices |= map(select(.index == (env.GPU | tonumber)))'";
    checkWholeAnswers(box,
                      {"cuquery snapshot | tee all.json" + ofGpu, library + ofGpu, "cuquery list --json -d $GPU",
                       "cuquery show --json -d $GPU --from all.json"},
                      saveFullRecord(box, ""));
  }
}

TEST_CASE("a field's metrics alone are those that it has among all the fields") {
  std::mt19937 random = seededRandom();
  const std::vector<Json> fields = fieldsWhere(isPlain);
  std::string allNames;
  for (const Json& field : fields) allNames += "," + field["name"].get<std::string>();
  Deck someFields(fields, random);
  Deck commands(Lines{"list -o", "show -o", "attr"}, random);
  for (const Subject& subject : mixOfSubjects(5, 3)) {
    CAPTURE(subject.name);
    Sandbox box;
    subject.installIn(box);
    const std::string options = " -d $GPU --format prometheus";
    const Lines all = samplesIn(box.run("cuquery list -o " + allNames.substr(1) + options).out);
    Lines questions{"cuquery attr healthy" + options};
    for (const Json& field : someFields.deal(4)) {
      for (const std::string& command : commands.deal(1)) {
        questions.push_back(fmt::format("cuquery {} {}{}", command, field["name"].dump(), options));
      }
    }
    for (const Run& run : box.runEach(questions)) {
      for (const std::string& sample : samplesIn(run.out)) CHECK_MESSAGE(std::ranges::count(all, sample) > 0, sample);
    }
  }
}

TEST_CASE("each null and each failure has a cause, and keeps it through a snapshot") {
  Subjects subjects = mixOfSubjects(5, 1, 2);
  Subject broken = recordedSubject("h100");
  std::mt19937 random = seededRandom();
  Deck places(Sandbox().placesOf("cuquery snapshot --context --bench"), random);
  Deck actions(Lines{"=1", "=3", "=4", "=999", "=crash", "=nonsense"}, random);
  for (const std::string& place : places.deal(affordable(6))) {
    for (const std::string& action : actions.deal(1)) {
      broken.name = broken.faults = place + action;
      subjects.push_back(broken);
    }
  }
  for (const Subject& subject : subjects) {
    CAPTURE(subject.name);
    Sandbox box;
    subject.installIn(box);
    const Json saved = box.run("cuquery snapshot --context --bench -d $GPU | tee full.json").json();
    checkCauses(saved);
    CHECK(Json::diff(saved, box.run("cuquery snapshot --from full.json").json()).size() == 0);
  }
}
