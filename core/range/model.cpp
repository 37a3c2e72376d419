#include "core/range/model.h"

#include "core/common/stored_settings.h"
#include "core/range/paper/perceptron.h"
#include "core/range/tuning.h"

namespace cairn::range {
namespace {

constexpr FileFormat kModelFormat{"cairn-range-model", 1};
constexpr size_t kMostChannels = 512;

size_t weightCount(const Model& model) {
  if (!model.settings.usesPerceptron()) return 0;
  const size_t channels = model.bearings_rad.size();
  return channels * Perceptron(std::vector<Channel>(channels), model.settings).inputCount();
}

}  // namespace

Result<void> Model::checkServes(const std::vector<Channel>& channels, const Settings& wanted) const {
  return guarded([&] {
    const auto& schema = Settings::schema();
    const Values own = schema.valuesOf(settings);
    const Values asked = schema.valuesOf(wanted);
    for (const char* name : {"predictor", "history"}) {
      if (schema.find(name)->isUsed(own) && own.at(name) != asked.at(name)) {
        throw Error("the model was trained with {} {}, not {}", name, toText(own.at(name)), toText(asked.at(name)));
      }
    }
    if (!sameBearings(bearings_rad, bearingsOf(channels))) {
      throw Error("the model was trained on sensors at {}, and here they point at {}", bearingsText(bearings_rad),
                  bearingsText(bearingsOf(channels)));
    }
  });
}

Model readModel(const JsonReader& json) {
  Model model;
  const Values values = orThrow(completeStored(tuning(), json["settings"].values()), json["settings"].where());
  model.settings = orThrow(Settings::schema().changed({}, values));
  for (const JsonReader& bearing : json["bearings_rad"].items()) model.bearings_rad.push_back(bearing.number(-4, 4));
  if (model.bearings_rad.size() > kMostChannels)
    json["bearings_rad"].fail(fmt::format("more than {} sensors", kMostChannels));
  model.weights = json["weights"].numbers(weightCount(model));
  model.error_mean = json["error_mean"].number(0);
  model.error_variance = json["error_variance"].number(0);
  model.noise_variance = json["noise_variance"].number(1e-30);
  const size_t epochs = json["training_loss"].items().size();
  const auto training = json["training_loss"].numbers(epochs);
  const auto validation = json["validation_loss"].numbers(epochs);
  for (size_t i = 0; i < epochs; ++i) model.epochs.push_back({training[i], validation[i]});
  model.best_epoch = json["best_epoch"].integer(0, static_cast<int>(epochs));
  model.simulated = json["simulated"].flag();
  return model;
}

JsonWriter writeModel(const Model& model, JsonWriter json) {
  std::vector<double> training;
  std::vector<double> validation;
  for (const Epoch& epoch : model.epochs) {
    training.push_back(epoch.training);
    validation.push_back(epoch.validation);
  }
  return json.set("settings", JsonWriter(Settings::schema().valuesOf(model.settings)))
      .set("simulated", model.simulated)
      .set("bearings_rad", model.bearings_rad)
      .set("weights", model.weights)
      .set("error_mean", model.error_mean)
      .set("error_variance", model.error_variance)
      .set("noise_variance", model.noise_variance)
      .set("best_epoch", model.best_epoch)
      .set("training_loss", training)
      .set("validation_loss", validation);
}

Result<Model> loadModel(const Path& path) {
  return guarded([&] { return readModel(JsonReader::open(path, kModelFormat)); });
}

Result<void> saveModel(const Model& model, const Path& path) {
  return writeModel(model, JsonWriter(kModelFormat)).save(path);
}

}  // namespace cairn::range
