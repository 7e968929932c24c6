from kit import labels

labels.fill(labels.find_current_module())
