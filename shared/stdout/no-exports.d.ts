// register and register/finish are imported for their effect.
export {};
