exports.isRequired = Boolean(module.parent);
