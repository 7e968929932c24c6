import yaml from "js-yaml";
